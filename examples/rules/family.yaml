# A forgiving evening for up to six: the ace of oros is wild, and everyone gets a second life.
preset: classic
wild_ace: true
limit: 70
reentries: 1 # back in at the highest total still in
closer_may_bust: false # no close that would put the closer out
lay_off: always
