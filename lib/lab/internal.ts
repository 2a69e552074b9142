// Learning: the exercises and their marking, and the servers of the lab's page.
export * from './exercises/index.js';
export type { Start } from './protocol.js';
export { LabServer } from './server/lab-server.js';
export { lessonAnywhere } from './server/lesson-anywhere.js';
export type { Subject, Variant } from './server/subject.js';
export { WatchServer } from './server/watch-server.js';
