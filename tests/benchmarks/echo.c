/* The pipe floor's partner: answers every line at once, without looking at it. */
#include <unistd.h>

int main(void) {
    static const char reply[] = "{\"action\":\"draw\",\"from\":\"stock\"}\n";
    char line[4096];
    while (read(0, line, sizeof line) > 0)
        if (write(1, reply, sizeof reply - 1) < 0) return 1;
    return 0;
}
