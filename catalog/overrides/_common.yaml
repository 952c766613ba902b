# What holds for every service.
