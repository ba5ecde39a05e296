// Serves the folder that the argument names on localhost, at PORT or 8080, until it is interrupted.
import { serve } from './lib/server.mjs';

const [folder, port] = [process.argv[2] ?? '.', Number(process.env.PORT ?? 8080)];
try {
  console.log(`Serving ${folder} at ${(await serve(folder, port)).url}`);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}; set PORT to choose another`);
  process.exit(2);
}
