import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { TaskData } from "../shape.ts";
import { Empty, Sign } from "./parts.tsx";
import type { View } from "./view.ts";
import { scrollToShow, useViewport, visibleIndexes } from "./viewport.ts";

const ROW = 32;

interface Props {
  tasks: TaskData[];
  view: View;
  label: string;
  /** Stays above the rows. */
  head: ComponentChildren;
  children(task: TaskData): ComponentChildren;
}

/** A row for each task, of which only those in sight are drawn. */
export function TaskRows({ tasks, view: { selected, select }, label, head, children }: Props) {
  const { ref, top, height } = useViewport();
  const at = tasks.findIndex(({ id }) => id === selected);
  const shown = visibleIndexes(top, height, ROW, tasks.length);
  useLayoutEffect(() => {
    const element = ref.current;
    if (element && at >= 0)
      element.scrollTop = scrollToShow(element.scrollTop, element.clientHeight, at * ROW, (at + 1) * ROW);
  }, [selected]);

  function move(event: KeyboardEvent) {
    const page = Math.floor(height / ROW);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: Infinity }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    select(tasks[Math.max(0, Math.min(tasks.length - 1, to))]?.id, { replace: at >= 0 });
  }

  return (
    <>
      <div class="rows-head">{head}</div>
      <div
        ref={ref}
        class="rows scroll"
        role="listbox"
        aria-label={label}
        aria-activedescendant={shown.includes(at) ? "selected-task" : undefined}
        tabIndex={0}
        onKeyDown={move}
      >
        {tasks.length === 0 && <Empty>No task to show.</Empty>}
        <div style={{ height: `${tasks.length * ROW}px`, paddingTop: `${(shown[0] ?? 0) * ROW}px` }}>
          {shown.map((index) => {
            const task = tasks[index];
            return (
              task && (
                // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
                <div
                  key={index}
                  id={index === at ? "selected-task" : undefined}
                  class="row"
                  role="option"
                  tabIndex={-1}
                  aria-selected={index === at}
                  onClick={() => {
                    select(task.id);
                    ref.current?.focus();
                  }}
                >
                  <div class="name" title={task.id}>
                    <Sign status={task.status} />
                    <span>{task.id}</span>
                    {task.dropped && <i class="under">dropped</i>}
                  </div>
                  {children(task)}
                </div>
              )
            );
          })}
        </div>
      </div>
    </>
  );
}
