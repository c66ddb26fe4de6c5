array: nao_benchmark2
