build: cc -O2 -o bot *.c -lm
run: ./bot
