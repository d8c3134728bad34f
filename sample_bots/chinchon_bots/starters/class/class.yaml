# `chinchon grade` runs this file, and after a resubmission regrades only that student.
# Grades and feedback go to class.results beside it. Paths are relative to this file.
name: My class

# Each file, folder or .zip in this folder is a student's bot, and gives the student's name.
submissions: submissions/

# Files or folders. Each exercise has its own rules and weight, and may say `hidden: true`.
exercises: exercises/

# Every student plays each of these on the same secret deals.
# `target` is the share of the matches that earns full marks.
references:
  - {run: random, target: 0.9}
  - {run: greedy, target: 0.45}
deals: 50 # against each; a deal is played twice, with the seats swapped

# The marks for each part. Changing them, a weight or a target replays nothing.
rubric:
  build: 5 # the bot builds and starts
  check: 15 # it keeps to the protocol, as in `chinchon check`
  exercises: 40
  matches: 40

# These are fixed once there are results. `chinchon rules` lists the options.
rules: classic # of the check and the matches; or spanish, or {preset: classic, jokers: 2}
hints: true # false: students count their own loose points
clock: {move_ms: 100, bank_ms: 5000, start_ms: 10000}
limits: {memory_mb: 1024, processes: 64, scratch_mb: 64}

# There is no seed here: the referee draws a secret one, and keeps it with the results.
