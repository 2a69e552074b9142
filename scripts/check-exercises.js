// Marks every answer under test/lab/answers as `chestlock grade` does, each in its own process, and checks its verdict.
// That includes those that would take too long for the tests. Usage: node scripts/check-exercises.js [PATTERN]
import { listExercises, markFile } from '../dist/lib/lab/internal.js';
import { answersTo } from '../test/lab/answers.js';

const wanted = new RegExp(process.argv[2] ?? '');

for (const exercise of listExercises()) {
  for (const { name, file, failsWith } of answersTo(exercise)) {
    if (!wanted.test(`${exercise.name}/${name}`)) continue;
    const { verdict, message } = await markFile(exercise, file);
    const isRight =
      failsWith === undefined ? verdict === 'passed' : verdict === 'failed' && message.includes(failsWith);
    console.log(`${isRight ? 'ok   ' : 'WRONG'} ${exercise.name}/${name}: ${verdict}: ${message.split('\n')[0]}`);
    if (!isRight) process.exitCode = 1;
  }
}
