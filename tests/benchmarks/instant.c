/* A greedy bot that costs next to nothing, so that a benchmark times the referee.
 *
 * It counts a card as melded if it is in any run or set of the 40-card deck, and never parts
 * with a joker. With an argument it asks for hints, and ignores them. CLEAR_GAIN in its
 * environment varies its play.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EVERY_SUIT 0x0001000100010001ULL

typedef uint64_t Cards; /* 16 bits a suit; a joker is no bit at all. */

static Cards rank_bit[128];
static int suit_shift[128], lane_points[1024], clear_gain = 4;

static Cards card_at(const char *name) { return rank_bit[(int)name[0]] << suit_shift[(int)name[1]]; }

static int loose_points(Cards hand) {
    Cards starts = hand & hand >> 1 & hand >> 2, h = hand >> 16, d = hand >> 32, c = hand >> 48;
    Cards thrice = ((hand & h & (d | c)) | (d & c & (hand | h))) & 1023;
    Cards loose = hand & ~(starts | starts << 1 | starts << 2 | thrice * EVERY_SUIT);
    return lane_points[loose & 1023] + lane_points[loose >> 16 & 1023] +
           lane_points[loose >> 32 & 1023] + lane_points[loose >> 48];
}

/* Each card of a list takes five bytes; `list` is at its first quote, and ends after its bracket. */
static Cards read_cards(const char **list) {
    Cards cards = 0;
    for (; **list == '"'; *list += 5) cards |= card_at(*list + 1);
    return cards;
}

static const char *best_card(Cards hand, const char *list) {
    const char *best = list + 1;
    for (int least = 1000; *list == '"'; list += 5) {
        int points = loose_points(hand & ~card_at(list + 1)) + (list[1] == 'X') * 100;
        if (points < least) least = points, best = list + 1;
    }
    return best;
}

static void say(const char *line) {
    if (write(1, line, strlen(line)) < 0) _exit(1);
}

static void draw(const char *at) {
    Cards hand = read_cards(&at), top = card_at(at + strlen(",\"top\":\""));
    int wanted = loose_points(hand) - clear_gain, take = !top;
    for (Cards left = hand; left && !take; left &= left - 1)
        take = loose_points((hand ^ (left & -left)) | top) <= wanted;
    say(take ? "{\"action\":\"draw\",\"from\":\"pile\"}\n" : "{\"action\":\"draw\",\"from\":\"stock\"}\n");
}

static void discard(const char *at) {
    static char discarding[] = "{\"action\":\"discard\",\"card\":\"??\"}\n";
    static char closing[] = "{\"action\":\"close\",\"card\":\"??\"}\n";
    Cards hand = read_cards(&at);
    const char *discards = strchr(at, '[') + 1, *closes = strchr(discards, '[') + 1;
    char *reply = *closes == '"' ? closing : discarding;
    memcpy(reply + strlen(reply) - 5, best_card(hand, *closes == '"' ? closes : discards), 2);
    say(reply);
}

int main(int argc, char **argv) {
    static char input[1 << 17];
    size_t held = 0;
    ssize_t got;
    (void)argv;
    if (getenv("CLEAR_GAIN")) clear_gain = atoi(getenv("CLEAR_GAIN"));
    for (int rank = 0; rank < 10; rank++) {
        rank_bit[(int)"A234567JQK"[rank]] = 1 << rank;
        for (int lane = 0; lane < 1024; lane++)
            if (lane >> rank & 1) lane_points[lane] += rank < 7 ? rank + 1 : 10;
    }
    for (int suit = 0; suit < 4; suit++) suit_shift[(int)"shdc"[suit]] = 16 * suit;
    while ((got = read(0, input + held, sizeof input - held)) > 0) {
        char *line = input, *end = input + held + got, *newline;
        for (; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
            const char *type = line + strlen("{\"type\":\"");
            if (!memcmp(type, "dr", 2)) draw(strchr(type, '[') + 1);
            else if (!memcmp(type, "di", 2)) discard(strchr(type, '[') + 1);
            else if (*type == 'h')
                say(argc > 1 ? "{\"action\":\"ready\",\"hints\":true}\n" : "{\"action\":\"ready\"}\n");
        }
        memmove(input, line, held = end - line);
    }
    return 0;
}
