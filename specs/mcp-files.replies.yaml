tasks:
  answer:
    - tools: [{ name: files__list_directory, input: { path: . } }]
    - tools: [{ name: files__read_text_file, input: { path: LICENSE, head: 3 } }]
    - The MIT licence, according to LICENSE.
