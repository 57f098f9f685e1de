/* The planted work. The build defines STEPS. */
void toil(void) {
  for (volatile long step = 0; step < STEPS; step++) {}
}
