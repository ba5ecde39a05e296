// Writes the library as two files, weft.c and weft.h, into the folder that the argument names.
import { amalgamate } from './lib/amalgamation.mjs';

amalgamate(process.argv[2] ?? 'build/amalgamation');
