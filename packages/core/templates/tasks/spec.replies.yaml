# Scripted replies for `--replies`, by task id. They stand in for the model.
tasks:
  facts:
    - |
      - The Moon's gravity is the main cause.
      - Most coasts see two high tides a day.
      - The range is greatest at new and full moon.
  myths:
    - Spring tides have nothing to do with the season. They come twice a month.
  article:
    - |
      # Why the sea rises and falls

      The Moon pulls on the oceans, so most coasts see two high tides a day. At new and full moon
      the Sun's pull adds to it. These are the spring tides, which come twice a month all year.
