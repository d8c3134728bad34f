run: sh bot.sh
