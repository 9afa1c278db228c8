// A teacher's table: a row for each student's file, and a cell for each task, marked afresh.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import { type AnswerFile, parseAnswerFile } from '../../lessons/answers';
import {
  ClassMarker,
  doneIn,
  type Mark,
  marksAsCsv,
  OUTCOMES,
  type Row,
  type Task,
} from '../../lessons/class';
import type { Course } from '../../lessons/course';
import { readText } from '../../project/files';
import { InputError } from '../../project/model';
import { saveFile } from '../widgets/files';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';

const SIGNS: Record<Mark['outcome'], string> = {
  done: '✓',
  shown: 'S',
  wrong: '✗',
  missing: '·',
  unmarked: '?',
};

interface Sheet {
  tasks: Task[];
  rows: Row[];
  /** One for each file that could not be used. */
  problems: string[];
  isComplete: boolean;
}

async function answersFor(course: Course, file: File): Promise<AnswerFile> {
  const answers = parseAnswerFile(await readText(file));
  if (answers.course !== course.title) throw new InputError(`These are answers to “${answers.course}”.`);
  return answers;
}

/** Gives the sheet anew after each student. */
async function* markFiles(course: Course, files: File[], isWanted: () => boolean): AsyncGenerator<Sheet> {
  const marker = new ClassMarker(ask, course);
  const sheet: Sheet = { tasks: await marker.tasks(), rows: [], problems: [], isComplete: false };
  for (const file of files) {
    const answers = await answersFor(course, file).catch(({ message }: Error) => {
      sheet.problems.push(`${file.name}: ${message}`);
    });
    if (!answers) continue;
    const marks: Mark[] = [];
    for (const task of sheet.tasks) {
      if (!isWanted()) return;
      marks.push(await marker.mark(answers, task));
    }
    sheet.rows.push({ student: answers.student || file.name, marks });
    yield { ...sheet };
  }
  yield { ...sheet, isComplete: true };
}

interface Choice {
  student: string;
  task: Task;
  mark: Mark;
}

function Details({ student, task, mark }: Choice): JSX.Element {
  return (
    <section class="answer" aria-label="Answer">
      <h3>
        <Prose text={`${student}: ${task.lesson}, ${task.step}`} />
      </h3>
      <p>
        <Prose text={`${OUTCOMES[mark.outcome]}. ${mark.problem ?? ''}`} />
      </p>
      {mark.code && <pre>{mark.code}</pre>}
    </section>
  );
}

function Table({ tasks, rows, onChoose }: Sheet & { onChoose(choice: Choice): void }): JSX.Element {
  const lessons = [...new Set(tasks.map(({ file }) => file))];
  return (
    <table aria-label="Marks">
      <thead>
        <tr>
          <th>Student</th>
          <th>Done</th>
          {lessons.map((file, index) => {
            const own = tasks.filter((task) => task.file === file);
            return (
              <th key={file.name} colSpan={own.length} title={own[0]?.lesson}>
                {index + 1}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, number) => (
          <tr key={number}>
            <th scope="row">{row.student}</th>
            <td>{`${doneIn(row)}/${tasks.length}`}</td>
            {row.marks.map((mark, index) => {
              const task = tasks[index] as Task;
              const label = `${task.lesson}, ${task.step}: ${OUTCOMES[mark.outcome]}. ${mark.problem ?? ''}`;
              return (
                <td key={index} class={task.file === tasks[index - 1]?.file ? undefined : 'first'}>
                  <button
                    type="button"
                    class={mark.outcome}
                    title={label.trim()}
                    aria-label={label.trim()}
                    onClick={() => onChoose({ student: row.student, task, mark })}
                  >
                    {SIGNS[mark.outcome]}
                  </button>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface ClassMarksProps {
  workspace: Workspace;
  course: Course;
  files: File[];
  onBack(): void;
}

export function ClassMarks({ workspace, course, files, onBack }: ClassMarksProps): JSX.Element {
  const [sheet, setSheet] = useState<Sheet>({ tasks: [], rows: [], problems: [], isComplete: false });
  const [choice, setChoice] = useState<Choice>();
  useEffect(() => {
    let isWanted = true;
    const markAll = async () => {
      for await (const latest of markFiles(course, files, () => isWanted)) setSheet(latest);
    };
    workspace
      .alone(markAll)
      .catch(({ message }: Error) =>
        setSheet({ tasks: [], rows: [], problems: [message], isComplete: true }),
      );
    return () => {
      isWanted = false;
    };
  }, [course, files]);
  const { tasks, rows, problems, isComplete } = sheet;
  const download = () => saveFile(`${course.title} marks`, 'csv', marksAsCsv(tasks, rows));
  const legend = Object.entries(OUTCOMES).map(
    ([outcome, words]) => `${SIGNS[outcome as Mark['outcome']]} ${words}`,
  );
  return (
    <div class="class-marks">
      <div class="actions">
        <button type="button" class="quiet offer" onClick={onBack}>
          Back to the courses
        </button>
        <button type="button" class="primary" disabled={!isComplete} onClick={download}>
          Download the marks
        </button>
        <span role="status">
          {isComplete
            ? `Marked ${counted(rows.length, 'student')}.`
            : `Marking ${rows.length + 1} of ${files.length}…`}
        </span>
      </div>
      {problems.map((problem) => (
        <p key={problem} class="error" role="alert">
          {problem}
        </p>
      ))}
      <div class="sheet">
        <Table {...sheet} onChoose={setChoice} />
      </div>
      <p class="note">{legend.join('  ·  ')}. Choose a cell to see the answer.</p>
      {choice && <Details {...choice} />}
    </div>
  );
}
