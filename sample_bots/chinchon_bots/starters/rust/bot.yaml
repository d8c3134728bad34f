build: rustc -O --edition 2021 -o bot main.rs
run: ./bot
