description: Answers a question from files, through the Model Context Protocol's reference filesystem server.
inputs:
  question: { description: What to find out, default: Under which licence is this project released? }
mcp:
  files:
    command: npx
    args: [--yes, --no-update-notifier, "@modelcontextprotocol/server-filesystem", .]
specialists:
  librarian:
    instructions: Answer from the files, and name the one that you used.
    tools: [files/list_directory, files/read_text_file]
tasks:
  - id: answer
    specialist: librarian
    prompt: "{inputs.question}"
