# Scripted replies for `--replies`, by task id. They stand in for the model.
tasks:
  slogan:
    - Our tea is nice.
  critique:
    - json: { problems: [Any tea shop could say it., It gives no reason to come in.] }
