"""What fitting leaves behind: plain arrays that predict with NumPy alone."""
