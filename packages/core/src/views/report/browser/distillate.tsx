/** A distillate has an entry on each line, such as `Fact: …`. */
export const Distillate = ({ text }: { text: string }) => (
  <div class="distillate">
    <h3>Distillate</h3>
    <ul>
      {text.split("\n").map((entry) => {
        const [, kind, rest = entry] = /^([A-Z][a-z ]+:)( .*)/.exec(entry) ?? [];
        return (
          <li key={entry}>
            <b>{kind}</b>
            {rest}
          </li>
        );
      })}
    </ul>
  </div>
);
