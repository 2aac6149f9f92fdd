# yaml-language-server: $schema=./wavework.schema.json
name: launch-note
inputs:
  product: { description: What is being launched, default: a repair service for bicycles }

# The supervisor plans tasks for these specialists, checks each wave and writes the final answer.
specialists:
  analyst: { instructions: You work out who a product is for and what they care about. }
  writer: { instructions: "You write short, plain announcements." }

goal: Write a launch announcement for {inputs.product}.

limits:
  tokens: 500000
