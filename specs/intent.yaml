# Is the cheap tier good enough to route support messages?
#   wavework eval specs/intent.yaml --cases specs/intent.cases.csv --tier fast --tier powerful
# The cases were written and labelled by a model. They are too few to prove much: bring a few hundred of your own.
name: intent
inputs:
  message: { description: What the customer wrote }
tasks:
  - id: route
    prompt: |
      Name the intent of this message to our support desk, in one word:
      billing (charges, invoices, refunds), delivery (where an order is, or how it arrived),
      account (signing in, personal details) or other.

      {inputs.message}
    # A check that needs no label lets a cheap tier go first, and hands what it fumbles to the next.
    check: { matches: '^\s*(billing|delivery|account|other)\s*$' }
expect:
  - equals: "{case.label}"
