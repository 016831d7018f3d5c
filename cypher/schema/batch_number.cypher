CREATE CONSTRAINT fca_batch_number IF NOT EXISTS FOR (b:FcaBatch) REQUIRE (b.lattice, b.number) IS UNIQUE
