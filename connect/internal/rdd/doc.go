// Package rdd holds a session's RDDs, and runs their actions as plans of the SQL engines.
//
// To the server an RDD is a node: numbered partitions, each a list of opaque blocks. Only Python
// knows what is in a block, unless the block comes from a file or goes to one.
//
// # The wire
//
// There is one gRPC method, /tandem.RDD/Call, whose messages are raw bytes. It needs the headers
// authorization ("Bearer TOKEN") and session-id (a UUID), and takes user-id-bin. With the ids of a
// SparkSession it is in that session. An error is a gRPC status, whose message is "[CLASS] text".
// As that may be cut short, a frame with the tag -2 has the whole of it first.
// Cancelling the call stops its jobs.
//
// Each way the messages, joined, are frames. A frame is a tag (int32), a length (uint32), both
// little-endian, and that many bytes. Messages may be cut anywhere, and should be 1 MiB at most,
// so a small request can be sent as a unary one. A request's first frame is JSON, with the tag -1:
//
//	{"python": "3.12", "module": "what python.Version gives", "conf": {"spark.tandem.engine": "mapreduce"},
//	 "shared": SHARED, "nodes": [NODE, ...], "persist": [{"node": 3, "level": "MEMORY_ONLY", "name": "yields"}, ...],
//	 "action": ACTION, "release": [1, 2]}
//
// Every field may be left out, and they take effect in that order. shared.go describes SHARED. The level NONE unpersists.
// The client numbers the nodes, and sends each after its parents. A node that the session
// has is skipped, so one may be sent again after a call has failed. A released node can't be
// named again, but lasts while another is made from it. Nodes are released even if the action fails.
//
//	{"id": 1, "kind": "text", "path": "a/*.csv,b", "partitions": 2}  at least so many, as Hadoop splits them
//	{"id": 2, "kind": "files", "path": "a", "partitions": 2, "binary": false}
//	{"id": 3, "kind": "data", "partitions": 4}
//	{"id": 4, "kind": "map", "parents": [1], "runner": "rdd.task:run", "options": {}, "name": "map at x.py:3"}
//	{"id": 5, "kind": "shuffle", "parents": [4], "runner": ..., "options": ..., "name": ..., "partitions": 8}
//	{"id": 6, "kind": "union", "parents": [4, 5]}
//	{"id": 7, "kind": "pick", "parents": [6], "groups": [[0, 1], [2], [2], []]}
//
// A block of text is whole lines of valid UTF-8, each followed by "\n". Files gives two blocks for
// each file: its URI, and its content. A map's function gets the same partition of each parent, and
// its own partition's number. A shuffle is a map that begins each block with the number of the
// partition that it goes to, in four little-endian bytes. Partition i of a pick is the parent's
// partitions groups[i], one after another.
//
// The other frames of a request belong to its nodes, in order, whether or not those are skipped.
// A map or a shuffle has one, its pickled function, with the tag 0. Data has a frame for each
// block, tagged with its partition, in order, and then an empty frame with the tag -1.
//
//	{"kind": "run", "node": 4, "partitions": [2, 0], "name": "take at x.py:5"}  null is all of them
//	{"kind": "save", "node": 4, "path": "out", "codec": "org.apache.hadoop.io.compress.GzipCodec"}
//	{"kind": "checkpoint", "node": 4, "path": "dir"}  computes the node now; with no path, in scratch
//	{"kind": "describe", "node": 1}  replies {"partitions": 2, "stored": {"partitions": 2, "memory": 10, "disk": 0}}
//	{"kind": "context"}              replies {"slots": 2, "engine": "cached", "version": "4.1.3"}
//	{"kind": "close"}                ends the session
//
// A node of the kind "rows" is a DataFrame's. Its one frame is a Connect Relation, and its blocks are
// Arrow streams. Two actions lead back, and reply {"relation": ID} for a CachedRemoteRelation,
// which is released with their node:
//
//	{"kind": "dataframe", "node": 4, "schema": JSON}  of blocks that are Arrow streams; it runs no job
//	{"kind": "parse", "node": 4, "format": "csv", "options": {}, "schema": ""}  of blocks of text
//
// An action may have "source", the script's statement at the site in its name, for the job tracker's pages.
// Run replies with a frame for each block, in order, tagged with its partition's place in the list.
// Save writes each partition's blocks, as they are, to a file. The last frame of every reply
// is a JSON object with the tag -1, which has "updates": true if accumulators' updates are waiting.
package rdd
