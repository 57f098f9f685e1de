// Package store keeps optbench's measurements in one SQLite file.
//
// A [Run] measures some workloads under some pipelines. Each pair of the two
// is a [Series], which holds one [Result] for each function. To record a run,
// call [Store.Begin], add batches to the [Writer], and finish it. Until then it
// is in no listing, no trend and no view, and neither is a shard until
// [Store.Merge] has joined it with the others.
//
// Between two commits nearly every function compiles to what it did before,
// and only its time differs. So a result is split in two: the outcome, which is
// deterministic and stored once however many runs repeat it, and a sample of
// some fifteen bytes that ties an outcome to a series and carries the time.
// Each series also has a total of each metric, which is all that trends read, so
// [Store.Prune] can drop the rest. No table has a column for each metric: a
// result names those that it has, and one that it lacks was not measured.
//
// Several processes may write to one database, and readers never wait. A writer
// holds a lock on a file of its own, which tells its run from one that was killed.
//
// This package is the program's own part, and its Go names change freely. What is
// promised is that every later release opens a database that this one wrote, and
// keeps the columns of the SQL views results, times, totals and verdicts.
package store
