module github.com/glebarez/go-sqlite

go 1.26

require modernc.org/sqlite v1.63.0
