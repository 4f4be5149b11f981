# A console script.
set a [expr 2 + \
    3]
puts "été $a"
