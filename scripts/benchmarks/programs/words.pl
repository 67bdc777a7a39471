# Makes lines of text, takes them apart with regular expressions, and counts and sorts their words.
use strict;
use warnings;

my ($rounds) = @ARGV;
my ($seed, $total) = (1, 0);

sub next_word {
    $seed = ($seed * 1103515245 + 12345) % 2147483648;
    return join '', map { chr(97 + ($seed >> 3 * $_) % 9) } 2 .. 4 + $seed % 3;
}

for my $round (1 .. $rounds) {
    my %count;
    for my $number (1 .. 1000) {
        my $line = sprintf '%d: %s=%s; %s', $number, next_word(), next_word(), next_word();
        $line =~ s/(\w+)=(\w+)/$2 $1/;
        $count{ ucfirst $_ }++ for $line =~ /([a-z]+)/g;
    }
    my @ranked = sort { $count{$b} <=> $count{$a} or $a cmp $b } keys %count;
    $total += length(join ',', @ranked) + $count{ $ranked[0] };
}
print "$total\n";
