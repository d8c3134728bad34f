build: javac -encoding UTF-8 *.java
run: java -XX:+UseSerialGC -cp . Bot
