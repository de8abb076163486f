"""One file for each thing that a teacher, a student or a worker does to an exercise."""
