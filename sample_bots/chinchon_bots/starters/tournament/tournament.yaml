# `chinchon tournament` runs this file, and resumes it. Results go to tournament.results beside it.
# Only `bots` or `submissions` is required, and paths are relative to this file.
name: My tournament

# A built-in (random, greedy, lookahead, expert), a file, a folder or a command.
# Add one at any time: only its matches are played.
bots:
  - random
  - greedy
  - lookahead
  # - bots/ana.py
  # - {name: Luis, dir: bots/luis, build: make, run: ./bot, team: north}

# Each file, folder or .zip in this folder is a bot too.
# submissions: entries/

format: round_robin # or gauntlet: the first bot against each of the others
table_size: 2 # up to 6
deals: 50 # per table; each is played once per seat rotation. It can be raised later.
# tables_per_bot: 30 # a balanced selection, where every combination of bots is too many

# These are fixed once there are results. `chinchon rules` lists the options.
rules: classic # or spanish, or {preset: classic, jokers: 2}
hints: true # bots that ask are told their loose points
clock:
  move_ms: 100 # for each request
  bank_ms: 5000 # for each match, spent on slower replies
  start_ms: 10000 # from launch to `ready`

limits: {memory_mb: 1024, processes: 64, scratch_mb: 64}
sandbox: true # a bot reads only its own files, and has no network

# There is no seed here: the referee draws a secret one, and keeps it with the results.
