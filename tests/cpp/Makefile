include ../../tools/programs.mk
