// A Chinchón bot: one JSON object a line on stdin, and one on stdout for each request.
// Debug with fprintf(stderr, ...), and read it with `chinchon match ... --logs`.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char Card[3];

static int number(const char *line, const char *key, int otherwise);
static int cards(const char *line, const char *key, Card found[8]);

// ---- YOUR STRATEGY ----
// A card is a string such as "7h". Points are what the cards outside your melds would cost.
// The points are hints, which an event may turn off: `number` then gives its last argument.

// The request has: hand, top, stock, events, points, points_if_taken
static void draw(const char *request) {
    int saved = number(request, "points", 0) - number(request, "points_if_taken", 0);
    printf("{\"action\":\"draw\",\"from\":\"%s\"}\n", saved >= 4 ? "pile" : "stock");
}

static int points_left(const char *request, const char *card) {
    return number(request, card, (int)strcspn("KQJ98765432A", (char[]){card[0], 0}));
}

// The request has: hand, drawn, can_discard, can_close, points_after
static void discard(const char *request) {
    Card choices[8];
    int closing = cards(request, "can_close", choices) > 0;
    int count = cards(request, closing ? "can_close" : "can_discard", choices);
    int best = 0;
    for (int i = 1; i < count; i++)
        if (points_left(request, choices[i]) < points_left(request, choices[best])) best = i;
    printf("{\"action\":\"%s\",\"card\":\"%s\"}\n", closing ? "close" : "discard", choices[best]);
}

// ---- END OF STRATEGY ----

// The referee writes compact JSON, so a value can be found by its key, with no parser.
static const char *after(const char *line, const char *key) {
    char label[64];
    snprintf(label, sizeof label, "\"%s\":", key);
    const char *at = strstr(line, label);
    return at ? at + strlen(label) : NULL;
}

// A card's name is a key too, in points_after.
static int number(const char *line, const char *key, int otherwise) {
    const char *value = after(line, key);
    return value ? atoi(value) : otherwise;
}

// Reads a list such as ["7h","Ks"], and returns its length.
static int cards(const char *line, const char *key, Card found[8]) {
    int count = 0;
    for (const char *at = after(line, key); count < 8 && *at != ']' && at[1] == '"'; at += 5)
        snprintf(found[count++], sizeof(Card), "%.2s", at + 2);
    return count;
}

static int starts(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}

int main(void) {
    static char line[64 * 1024 + 2];
    while (fgets(line, sizeof line, stdin)) {
        if (starts(line, "{\"type\":\"hello\"")) puts("{\"action\":\"ready\",\"hints\":true}");
        else if (starts(line, "{\"type\":\"draw\"")) draw(line);
        else if (starts(line, "{\"type\":\"discard\"")) discard(line);
        // Anything else is a notice, and gets no reply.
        fflush(stdout);
    }
    return 0;
}
