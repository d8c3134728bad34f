#!/bin/sh
# A Chinchón bot: one JSON object a line on stdin, and one on stdout for each request.
# Debug with `echo ... >&2`, and read it with `chinchon match ... --logs`.

# ---- YOUR STRATEGY ----
# A card is a word such as 7h. Points are what the cards outside your melds would cost.
# The points are hints, which an event may turn off: `number` then gives its last argument.

# The request has: hand, top, stock, events, points, points_if_taken
draw() {
    number points 0 && now=$value
    number points_if_taken 0
    if [ $((now - value)) -ge 4 ]; then from=pile; else from=stock; fi
    printf '{"action":"draw","from":"%s"}\n' "$from"
}

# The request has: hand, drawn, can_discard, can_close, points_after
discard() {
    action=close && cards can_close
    [ -n "$value" ] || { action=discard && cards can_discard; }
    best='' fewest=9999 ranks=KQJ98765432A
    for card in $value; do
        higher=${ranks%"${card%?}"*}
        number "$card" ${#higher}
        if [ "$value" -lt "$fewest" ]; then best=$card fewest=$value; fi
    done
    printf '{"action":"%s","card":"%s"}\n' "$action" "$best"
}

# ---- END OF STRATEGY ----

# The referee writes compact JSON, so a value can be found by its key, with no parser.
# These set $value, since $(...) would start a process each time.

# A card's name is a key too, in points_after.
number() {
    case $line in
    *"\"$1\":"*) value=${line##*\""$1"\":} && value=${value%%[!0-9-]*} ;;
    *) value=$2 ;;
    esac
}

cards() {
    value=${line##*\""$1"\":\[}
    IFS='",'
    set -- ${value%%\]*}
    unset IFS
    value=$*
}

while read -r line; do
    case $line in
    '{"type":"hello"'*) echo '{"action":"ready","hints":true}' ;;
    '{"type":"draw"'*) draw ;;
    '{"type":"discard"'*) discard ;;
    esac # Anything else is a notice, and gets no reply.
done
