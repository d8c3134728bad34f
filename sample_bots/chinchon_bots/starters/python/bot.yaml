run: bot.py # under the referee's own Python, which has the SDK
