# An ordinary cc65 makefile. Build with: brisk65 --wrap make
# VPATH lets it be run from another folder.
VPATH := $(dir $(MAKEFILE_LIST))

mandelbrot.prg: mandelbrot.c
	cl65 -t c64 -Oirs -o $@ $<

.PHONY: clean
clean:
	rm -f mandelbrot.prg
