tasks:
  headline:
    - Exciting improvements to your build experience
    - Builds now take half the time
    - We have changed how the build cache works
    - json: { best: 2 }
