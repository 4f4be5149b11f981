#!/bin/sh
# Makes the files in this folder from a formula: a sweep with bursts of noise.
set -eu
cd "$(dirname "$0")"
signal() { # rate, seconds
	burst='0.5*exp(-200*mod(t,0.11))*(2*random(0)-1)'
	ffmpeg -v error -y -f lavfi -i "aevalsrc='0.2*sin(2000*t+9000*t*t)+$burst|0.15*sin(2000*t+9000*t*t)+$burst':s=$1:d=$2" \
		-bitexact -c:a pcm_s16le signal.wav
}
signal 22050 0.5
oggenc -Q -q 0 -s 1 -c LOOPSTART=100 -c LOOPLENGTH=2000 signal.wav -o stereo.ogg
lame --quiet -b 56 --resample 22.05 signal.wav mpeg2.mp3
signal 44100 0.25
lame --quiet -b 96 --resample 44.1 signal.wav stereo.mp3
signal 11025 0.5
lame --quiet -m m -V 6 -p --resample 11.025 signal.wav mono.mp3
signal 24000 0.05
flac -s -f -b 192 --no-padding -T LOOP_START=7 signal.wav -o stereo.flac
ffmpeg -v error -y -i signal.wav -bitexact -b:a 8k -c:a libopus opus.ogg
rm signal.wav
