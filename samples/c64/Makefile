# An ordinary cc65 makefile. Build with: brisk65 --wrap make

mandelbrot.prg: mandelbrot.o
	cl65 -t c64 -o $@ $^

%.o: %.c
	cl65 -t c64 -Oirs -c -o $@ $<

.PHONY: clean
clean:
	rm -f mandelbrot.prg *.o
