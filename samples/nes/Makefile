# An ordinary cc65 makefile. Build with: brisk65 --wrap make

bricks.nes: game.o video.o
	ld65 -t nes -o $@ $^ nes.lib

%.o: %.c video.h
	cl65 -t nes -Oirs -c -o $@ $<

.PHONY: clean
clean:
	rm -f bricks.nes *.o
