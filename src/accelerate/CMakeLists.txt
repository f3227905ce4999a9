reckoner_module(accelerate USES base duck segment plan dialect source worker)
