// Package engine holds the two engines' untyped cores, mapred and lineage, which don't
// import each other. Its test runs one query through both, on schemas chosen at run time.
package engine
