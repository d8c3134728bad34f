# `make demo` runs this. Paths are relative to this file.
name: Demo cup
format: round_robin
rules: classic
deals: 100 # per table; each is played twice, with the seats swapped
bots:
  - random
  - greedy
  - lookahead
  - bots/collector.py # a plain program that uses no SDK
