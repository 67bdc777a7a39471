// Rust's structs in Vec, Box, MaybeUninit and enums.
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::addr_of_mut;

#[inline(never)]
#[allow(non_snake_case)]
fn USE(value: u64) {
    if value == 1 { println!("one") }
}

#[repr(C)]
struct Packet { length: u32, checksum: u32 }
#[repr(C)]
struct Header { version: u64, flags: u64, rest: [u16; 4] }
#[repr(C)]
struct Sample { time: u64, value: u64, weight: u64 }

#[inline(never)]
unsafe fn in_a_vec() {
    let mut packets: Vec<Packet> = Vec::with_capacity(black_box(4));
    addr_of_mut!((*packets.as_mut_ptr().add(2)).length).write(64);
    packets.set_len(3);
    black_box(&mut packets);
    USE(packets[2].checksum as u64); // field=structs::Packet::checksum path=[2].checksum variable=packets size=32
}

#[inline(never)]
unsafe fn in_a_box() {
    let mut header: Box<MaybeUninit<Header>> = Box::new_uninit();
    addr_of_mut!((*header.as_mut_ptr()).version).write(1);
    let header = black_box(header.assume_init());
    USE(header.flags); // field=structs::Header::flags path=flags size=24
}

#[inline(never)]
unsafe fn on_the_stack() {
    let mut sample = MaybeUninit::<Sample>::uninit();
    addr_of_mut!((*sample.as_mut_ptr()).time).write(1);
    black_box(&mut sample);
    USE(sample.assume_init_ref().weight); // field=structs::Sample::weight path=weight variable=sample
}

enum Slot { Empty(u64, u64, u64), Reserved(MaybeUninit<Sample>) }

#[inline(never)]
unsafe fn in_an_enum() {
    let mut slot = Slot::Reserved(MaybeUninit::uninit());
    if let Slot::Reserved(sample) = black_box(&mut slot) {
        addr_of_mut!((*sample.as_mut_ptr()).time).write(1);
        USE(black_box(sample).assume_init_ref().value); // field=structs::Sample::value| variable=slot|
    }
}

struct Pair { low: u64, high: u64, sum: u64 }

#[inline(never)]
unsafe fn moved_into_a_box() {
    let pair = black_box(Box::new(MaybeUninit::<Pair>::uninit()));
    USE(pair.assume_init_ref().high); // field=structs::Pair::high variable=pair|
}

fn main() {
    unsafe { moved_into_a_box(); in_a_vec(); in_a_box(); on_the_stack(); in_an_enum(); }
}
