// Lists the courses with the student's progress, and opens others from files or from an address.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { answerFileText } from '../../lessons/answers';
import { COURSES } from '../../lessons/catalog';
import { type Course, courseFromAddress, courseFromFiles, lessonOf } from '../../lessons/course';
import { tasksOf } from '../../lessons/format';
import type { StepLink } from '../../lessons/link';
import { tokensOf } from '../../lessons/markdown';
import { InputError } from '../../project/model';
import { recall, remember } from '../session/memory';
import type { DialogProps } from '../session/props';
import { chooseFiles, saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { notify } from '../widgets/notices';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import { ClassMarks } from './ClassMarks';
import css from './courses.css?inline';
import { Draft } from './Draft';
import { Markdown } from './Markdown';
import {
  answersIn,
  answerTo,
  chosenLanguage,
  forgetCourse,
  keepCourse,
  knownCourses,
  NOT_KEPT,
} from './notebook';
import { openStep } from './opening';

const STUDENT = 'student';

interface Entry {
  title: string;
  progress: string;
  isDone: boolean;
  link: StepLink;
}

/** A lesson that has been begun opens at its first task that is not done. */
async function entriesOf(course: Course): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const file of course.lessons) {
    const lesson = await lessonOf(course, file, chosenLanguage());
    const tasks = tasksOf(lesson);
    const left = tasks.filter((step) => !answerTo(course, lesson, step).passed);
    const done = tasks.length - left.length;
    const size = tasks.length > 0 ? counted(tasks.length, 'task') : counted(lesson.steps.length, 'step');
    const step = done > 0 && left[0] ? lesson.steps.indexOf(left[0]) + 1 : 1;
    entries.push({
      title: lesson.title,
      progress: done > 0 ? `${done} of ${tasks.length} done` : size,
      isDone: done > 0 && left.length === 0,
      link: { course: course.id, lesson: file.name, step },
    });
  }
  return entries;
}

function HandIn({ course }: { course: Course }): JSX.Element {
  const [student, setStudent] = useState(String(recall('localStorage', STUDENT) ?? ''));
  const save = (event: Event) => {
    event.preventDefault();
    remember('localStorage', STUDENT, student);
    saveFile(
      `${student} ${course.title}`,
      'answers.json',
      answerFileText(student, course.title, answersIn(course)),
    );
  };
  return (
    <form onSubmit={save}>
      <input
        aria-label="Your name"
        placeholder="Your name"
        required
        value={student}
        onInput={(event) => setStudent(event.currentTarget.value)}
      />
      <button type="submit" class="quiet offer">
        Export my answers
      </button>
    </form>
  );
}

interface CourseProps {
  course: Course;
  onOpen(link: StepLink): void;
  onMark(): void;
  onForget(): void;
}

function CourseList({ course, onOpen, onMark, onForget }: CourseProps): JSX.Element {
  const { value: entries = [], error } = useLoaded(() => entriesOf(course), [course.id]);
  return (
    <section aria-label={course.title}>
      <h3>
        <Prose text={course.title} />
      </h3>
      <div class="about">
        {error ? <Prose text={error.message} /> : <Markdown tokens={tokensOf(course.about)} />}
      </div>
      <ol>
        {entries.map(({ title, progress, isDone, link }) => (
          <li key={link.lesson} class={isDone ? 'done' : undefined}>
            <button type="button" onClick={() => onOpen(link)}>
              <span>
                <Prose text={title} />
              </span>{' '}
              <small>{progress}</small>
            </button>
          </li>
        ))}
      </ol>
      <div class="actions">
        {answersIn(course).length > 0 && <HandIn course={course} />}
        <button type="button" class="quiet offer" onClick={onMark}>
          Mark a class’s answers
        </button>
        {!COURSES.includes(course) && (
          <button type="button" class="quiet offer" title="Your answers stay" onClick={onForget}>
            Remove from this list
          </button>
        )}
      </div>
    </section>
  );
}

export function Courses({ workspace, session, onClose }: DialogProps): JSX.Element {
  const [courses, setCourses] = useState(knownCourses);
  const [marking, setMarking] = useState<{ course: Course; files: File[] }>();
  const [address, setAddress] = useState('');
  const [problem, setProblem] = useState('');
  const attempt = (command: Promise<void>) => command.catch(({ message }: Error) => setProblem(message));
  const open = async (link: StepLink) => {
    await openStep(session, link);
    onClose();
  };
  const begin = async (course: Course) => {
    if (!keepCourse(course)) notify(NOT_KEPT, { kind: 'error' });
    await open({ course: course.id });
  };
  const openFiles = async () => {
    const files = await chooseFiles({ accept: '.md,text/markdown,image/*', multiple: true });
    if (files.length > 0) await begin(await courseFromFiles(files));
  };
  const openAddress = async () => {
    const url = URL.parse(address, location.href);
    if (!url) throw new InputError('That is no address.');
    await begin(await courseFromAddress(url));
  };
  const markClass = async (course: Course) => {
    const files = await chooseFiles({ accept: '.json', multiple: true });
    if (files.length > 0) setMarking({ course, files });
  };
  const forget = (course: Course) => {
    forgetCourse(course);
    setCourses(knownCourses());
  };

  if (marking) {
    return (
      <>
        <Styles css={css} />
        <ClassMarks workspace={workspace} {...marking} onBack={() => setMarking(undefined)} />
      </>
    );
  }
  return (
    <>
      <Styles css={css} />
      <div class="courses">
        {courses.map((course) => (
          <CourseList
            key={course.id}
            course={course}
            onOpen={(link) => attempt(open(link))}
            onMark={() => attempt(markClass(course))}
            onForget={() => forget(course)}
          />
        ))}
      </div>
      <div class="actions other-courses">
        <button type="button" class="quiet offer" onClick={() => attempt(openFiles())}>
          Open a lesson file
        </button>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            void attempt(openAddress());
          }}
        >
          <input
            aria-label="Address of a course or a lesson"
            placeholder="Address of a course or a lesson"
            required
            value={address}
            onInput={(event) => setAddress(event.currentTarget.value)}
          />
          <button type="submit" class="quiet offer">
            Open the address
          </button>
        </form>
        <a href="./examples/deck.html" target="_blank" rel="noreferrer">
          A lesson in a slide deck
        </a>
      </div>
      <Draft
        workspace={workspace}
        attempt={attempt}
        onTry={async (text) => begin(await courseFromFiles([new File([text], 'draft.md')]))}
      />
      {problem && (
        <p class="error" role="alert" ref={(alert) => alert?.scrollIntoView({ block: 'nearest' })}>
          <Prose text={problem} />
        </p>
      )}
    </>
  );
}
