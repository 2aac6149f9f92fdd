# Scripted replies for article.yaml.
tasks:
  facts:
    - |
      1. Tides come from the difference in the Moon's pull across the Earth; the Sun adds about half as much.
      2. Most coasts get two high tides every 24 hours and 50 minutes.
      3. The shape of a coast sets the range: up to 16 metres in the Bay of Fundy.
  myths:
    - |
      1. "Spring tides come in spring." They come twice a month, when the Sun and Moon line up.
      2. "The Moon lifts only the water that faces it." There is a second bulge on the far side.
  piece:
    - >-
      The Moon pulls harder on the near side of the Earth than on the far side, and that difference stretches the
      oceans into two separate bulges. As the planet turns through them, most coasts get two high tides each day.
      You may think that spring tides come in the spring, but in fact they come twice a month, whenever the Sun lines
      up with the Moon. The coast does the rest: in the Bay of Fundy, the water can climb 16 metres.
    - >-
      The Moon pulls harder on Earth's near side than its far side, stretching the oceans into two bulges. The planet
      turns through both, so most coasts get two high tides a day. Spring tides have nothing to do with spring: they
      come twice a month, when Sun and Moon line up. The coast does the rest. In the Bay of Fundy, the sea climbs 16 metres.
verdicts:
  - json:
      verdicts: [{ task: piece, pass: true, reason: It is under 100 words and corrects the myth about spring tides. }]
