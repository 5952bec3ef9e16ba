# RE: ZeroDivisionError
print(3 // 0)
