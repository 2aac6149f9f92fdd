# yaml-language-server: $schema=./wavework.schema.json
name: criticised-slogan
plugins: [./plugin.ts]
tasks:
  - id: slogan
    prompt: Write a slogan for a tea shop.
  - id: critique
    specialist: critic
    with: { limit: 2 }
    prompt: "The slogan: {previous}"
