include ../tools/programs.mk
