module github.com/zonalsearch/zonal/bench

go 1.26.0

require github.com/zonalsearch/zonal v0.0.0

replace github.com/zonalsearch/zonal => ../
