packages=(postgresql=18)
