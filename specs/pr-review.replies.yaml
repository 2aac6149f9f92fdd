# For -f diff=specs/briefs/search.diff
tasks:
  correctness:
    - json:
        findings:
          - {
              severity: minor,
              place: "src/search.js:3",
              problem: A limit of 0 returns every match. Compare it with undefined.,
            }
  security:
    - json: { findings: [] }
  tests:
    - json:
        findings:
          - { severity: minor, place: "src/search.js:1", problem: No test passes a limit. }
  comment:
    - |-
      Two minor findings, and no severe one.

      minor  src/search.js:3  A limit of 0 returns every match. Compare it with undefined.
      minor  src/search.js:1  No test passes a limit.
